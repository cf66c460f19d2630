# One image serves as Beam's worker, as the Flex Template's launcher, and for the korcoref command.
# The models and the default knowledge base are inside the package. From the repository's root:
#   docker build -f deploy/Dockerfile -t korcoref .
# For GPU workers, add: --build-arg TORCH_INDEX=https://pypi.org/simple
FROM apache/beam_python3.11_sdk:2.79.0 AS beam
FROM gcr.io/dataflow-templates-base/python311-template-launcher-base:latest AS launcher

FROM python:3.11-slim
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
RUN pip install --no-cache-dir --index-url "$TORCH_INDEX" torch

WORKDIR /korcoref
COPY setup.py pyproject.toml README.md LICENSE MODEL_CARD.md ./
COPY korcoref_core korcoref_core
COPY models models
COPY pipelines pipelines
# The SDK must be the release whose boot program is copied below.
RUN pip install --no-cache-dir ".[gcp,s3]" apache-beam==2.79.0

COPY --from=beam /opt/apache/beam /opt/apache/beam
COPY --from=launcher /opt/google/dataflow/python_template_launcher /opt/google/dataflow/
COPY deploy/dataflow/template.py template.py
ENV FLEX_TEMPLATE_PYTHON_PY_FILE=/korcoref/template.py \
    RUN_PYTHON_SDK_IN_DEFAULT_ENVIRONMENT=1 \
    OMP_NUM_THREADS=1 \
    OPENBLAS_NUM_THREADS=1 \
    LD_LIBRARY_PATH=/usr/local/nvidia/lib64
ENTRYPOINT ["/opt/apache/beam/boot"]
