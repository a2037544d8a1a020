# Two relays with the console. Set the image and the two URLs, and create the secret first:
#   kubectl create secret generic ee-outbox --from-literal=OUTBOX_DB_USER=… --from-literal=OUTBOX_DB_PASSWORD=… \
#     --from-literal=OUTBOX_BROKER_USER=… --from-literal=OUTBOX_BROKER_PASSWORD=… --from-literal=OUTBOX_ADMIN_PASSWORD=…
apiVersion: apps/v1
kind: Deployment
metadata: {name: ee-outbox}
spec:
  replicas: 2
  selector: {matchLabels: {app: ee-outbox}}
  template:
    metadata: {labels: {app: ee-outbox}}
    spec:
      enableServiceLinks: false
      automountServiceAccountToken: false
      # Longer than a lease, so that the batch in flight is finished.
      terminationGracePeriodSeconds: 40
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {app: ee-outbox}}
      containers:
        - name: outbox
          image: ee-outbox
          ports: [{name: http, containerPort: 8080}]
          envFrom: [{secretRef: {name: ee-outbox}}]
          env:
            - {name: OUTBOX_DB_URL, value: "jdbc:postgresql://database:5432/shop"}
            - {name: OUTBOX_BROKER_URL, value: "tcp://broker:61616"}
            - {name: OUTBOX_NODE, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
          # Payara stays up after a failed deployment, so this is also what restarts a pod that started without its database.
          startupProbe: {httpGet: {path: /outbox/health/live, port: http}, periodSeconds: 5, failureThreshold: 24}
          livenessProbe: {httpGet: {path: /outbox/health/live, port: http}, periodSeconds: 10, timeoutSeconds: 5}
          readinessProbe: {httpGet: {path: /outbox/health/ready, port: http}, periodSeconds: 10, timeoutSeconds: 5}
          resources:
            requests: {cpu: 500m, memory: 1Gi}
            limits: {memory: 1Gi}
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts: [{name: tmp, mountPath: /tmp}]
      volumes: [{name: tmp, emptyDir: {}}]
---
apiVersion: v1
kind: Service
metadata: {name: ee-outbox}
spec:
  selector: {app: ee-outbox}
  ports: [{name: http, port: 80, targetPort: http}]
  # The console's sessions live in one pod.
  sessionAffinity: ClientIP
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: ee-outbox}
spec:
  maxUnavailable: 1
  selector: {matchLabels: {app: ee-outbox}}
