task: quus_geometry
class: !function quus.runners.plugins.lm_eval.task.SuiteTask
dataset_name: geometry
