task: quus_composition
class: !function quus.runners.plugins.lm_eval.task.SuiteTask
dataset_name: composition
