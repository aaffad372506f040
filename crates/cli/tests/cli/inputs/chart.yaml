apiVersion: v1
kind: ConfigMap
metadata: {name: config}
data:
  OPENGENI_ENVIRONMENT: staging
  OPENGENI_AUTH_REQUIRED: "true"
  OPENGENI_SANDBOX_BACKEND: none
---
apiVersion: v1
kind: Secret
metadata: {name: postgres}
data:
  password: aHVudGVyMg==
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: agents-worker}
spec:
  template:
    spec:
      containers:
        - name: log-shipper
        - name: worker
          envFrom:
            - secretRef: {name: runtime}
            - configMapRef: {name: config}
          env:
            - name: PG_PASSWORD
              valueFrom: {secretKeyRef: {name: postgres, key: password}}
            - name: OPENGENI_DATABASE_URL
              value: postgres://app:$(PG_PASSWORD)@db/agents
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: agents-api}
spec:
  template:
    spec:
      containers:
        - name: api
          envFrom:
            - secretRef: {name: runtime}
            - configMapRef: {name: config}
          env:
            - name: OPENGENI_DATABASE_URL
              valueFrom: {secretKeyRef: {name: database, key: url}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: agents-migrate
  labels: {app.kubernetes.io/component: migrations}
spec:
  template:
    spec:
      containers:
        - {name: migrate, image: opengeni-api}
