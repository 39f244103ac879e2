task: quus_abstraction
class: !function quus.runners.plugins.lm_eval.task.SuiteTask
dataset_name: abstraction
