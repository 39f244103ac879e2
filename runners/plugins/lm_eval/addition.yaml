task: quus_addition
class: !function quus.runners.plugins.lm_eval.task.SuiteTask
dataset_name: addition
