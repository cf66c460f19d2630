import sys

from korcoref_pipelines.cli import main

sys.exit(main())
