# A suite file of your own, named by --metadata '{"suite": "mine.toml"}'.
task: quus_suite
class: !function quus.runners.plugins.lm_eval.task.SuiteTask
