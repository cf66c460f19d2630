#!/usr/bin/env bash
# Starts a Flink cluster of two slots on this machine, runs the job on it through Beam's job server, and
# stops it. The arguments are those of `korcoref run`. Needs Java 17 and Flink 2.2's jars: either FLINK_LIB,
# or `pip install 'apache-flink-libraries==2.2.*'`. Beam downloads its job server unless JOB_SERVER_JAR is set.
set -euo pipefail

port=${FLINK_PORT:-8081}
lib=${FLINK_LIB:-$(python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')/pyflink/lib}
if ! compgen -G "$lib/flink-dist*.jar" >/dev/null; then
  echo "no Flink in $lib: set FLINK_LIB, or pip install 'apache-flink-libraries==2.2.*'" >&2
  exit 2
fi

home=$(mktemp -d)
pids=()
trap 'kill "${pids[@]}" 2>/dev/null || true; wait; rm -rf "$home"' EXIT

# Flink's start scripts, which the jars come without, would work out these sizes.
cat >"$home/config.yaml" <<YAML
jobmanager.rpc.address: 127.0.0.1
jobmanager.rpc.port: ${FLINK_RPC_PORT:-6123}
jobmanager.bind-host: 127.0.0.1
rest.address: 127.0.0.1
rest.bind-address: 127.0.0.1
rest.port: $port
io.tmp.dirs: $home
taskmanager.host: 127.0.0.1
taskmanager.bind-host: 127.0.0.1
taskmanager.numberOfTaskSlots: 2
taskmanager.cpu.cores: 2
taskmanager.memory.framework.heap.size: 128m
taskmanager.memory.framework.off-heap.size: 128m
taskmanager.memory.task.heap.size: 768m
taskmanager.memory.task.off-heap.size: 256m
taskmanager.memory.managed.size: 256m
taskmanager.memory.network.min: 128m
taskmanager.memory.network.max: 128m
taskmanager.memory.jvm-metaspace.size: 256m
taskmanager.memory.jvm-overhead.min: 192m
taskmanager.memory.jvm-overhead.max: 192m
YAML

for class in entrypoint.StandaloneSessionClusterEntrypoint taskexecutor.TaskManagerRunner; do
  java -Xmx1g --add-opens=java.base/{java.lang,java.util,java.nio,sun.nio.ch}=ALL-UNNAMED \
    -cp "$lib/*" "org.apache.flink.runtime.$class" --configDir "$home" >>"$home/log" 2>&1 &
  pids+=($!)
done

until [[ $(curl --silent --noproxy '*' "http://127.0.0.1:$port/overview") == *'"slots-total":2'* ]]; do
  if ((SECONDS > 180)) || ! kill -0 "${pids[0]}" || ! kill -0 "${pids[1]}"; then
    echo "Flink did not start:" >&2
    tail -n 40 "$home/log" >&2
    exit 1
  fi
  sleep 1
done

# Retries let a shard whose worker died twice be run in isolation.
korcoref run "$@" \
  --runner=FlinkRunner \
  --flink_master="127.0.0.1:$port" \
  --flink_version=2.2 \
  ${JOB_SERVER_JAR:+"--flink_job_server_jar=$JOB_SERVER_JAR"} \
  --parallelism=2 \
  --environment_type=LOOPBACK \
  --experiments=use_loopback_process_worker=true \
  --runner-option number_of_execution_retries=4
