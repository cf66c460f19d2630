#!/usr/bin/env bash
# Runs the job on Dataflow and waits for it. The arguments are those of `korcoref run`:
#   PROJECT=p REGION=asia-northeast3 BUCKET=b IMAGE=... run.sh gs://b/news --output gs://b/tables
set -euo pipefail

exec korcoref run \
  --runner=DataflowRunner \
  --project="${PROJECT:?set PROJECT}" \
  --region="${REGION:?set REGION}" \
  --temp_location="gs://${BUCKET:?set BUCKET}/korcoref-temp" \
  --sdk_container_image="${IMAGE:?set IMAGE to the image built from deploy/Dockerfile}" \
  --sdk_location=container \
  --job_name="${JOB_NAME:-korcoref}" \
  --machine_type="${MACHINE_TYPE:-n2-standard-8}" \
  --number_of_worker_harness_threads=1 \
  "$@"
