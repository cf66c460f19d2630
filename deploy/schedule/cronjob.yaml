apiVersion: batch/v1
kind: CronJob
metadata:
  name: korcoref
spec:
  schedule: "30 2 * * *"
  timeZone: Asia/Seoul
  concurrencyPolicy: Forbid  # an object store has no lock
  startingDeadlineSeconds: 3600
  jobTemplate:
    spec:
      # An evicted pod resumes from its finished shards. A run that reports a failure is not retried:
      # after too many rejected records, a retry would find nothing new and hide them.
      backoffLimit: 3
      podReplacementPolicy: Failed
      podFailurePolicy:
        rules:
          - action: FailJob
            onExitCodes: {containerName: korcoref, operator: In, values: [1, 2]}
      template:
        spec:
          restartPolicy: Never
          securityContext:
            runAsNonRoot: true
            runAsUser: 1000
          containers:
            - name: korcoref
              image: registry.example.com/korcoref:0.1.0  # built from deploy/Dockerfile
              command: [korcoref]
              args: [run, "s3://corpus/news", --output, "s3://corpus/tables", --workers, "8"]
              envFrom:
                - secretRef: {name: korcoref-s3}  # AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY
              resources:
                requests: {cpu: "8", memory: 16Gi}
                limits: {memory: 16Gi}
