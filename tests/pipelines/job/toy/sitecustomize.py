"""With this folder on PYTHONPATH, every process of a run uses the toy stages."""

import toy_stages

from korcoref_models import stages

stages.stages_for = toy_stages.stages_for
stages.BATCH_CHARACTERS = toy_stages.BATCH_CHARACTERS
