# Cloud Run with Cloud SQL. docs/deployment.md has the commands that fill this in and apply it.
apiVersion: serving.knative.dev/v1
kind: Service
metadata:
  name: cortex
spec:
  template:
    metadata:
      annotations:
        run.googleapis.com/cloudsql-instances: ${PROJECT}:${REGION}:cortex
        run.googleapis.com/execution-environment: gen2
        run.googleapis.com/startup-cpu-boost: "true"
        # Runs go on between requests, so one instance stays up and keeps its processor.
        run.googleapis.com/cpu-throttling: "false"
        autoscaling.knative.dev/minScale: "1"
        # Each takes up to 22 connections, and two revisions overlap during a deployment.
        autoscaling.knative.dev/maxScale: "4"
    spec:
      serviceAccountName: cortex@${PROJECT}.iam.gserviceaccount.com
      containerConcurrency: 250
      timeoutSeconds: 3600 # A socket ends at this age, and the browser resumes it.
      containers:
        - image: ${IMAGE}
          command: [cortex]
          args: [serve, --host, 0.0.0.0, --port, "8080"]
          ports:
            - containerPort: 8080
          resources:
            limits:
              cpu: "2"
              memory: 4Gi # Downloaded models count, since the disk is memory.
          env:
            - name: DATABASE_URL
              valueFrom:
                secretKeyRef: { name: cortex-database-url, key: latest }
            - name: CORTEX_SECRET
              valueFrom:
                secretKeyRef: { name: cortex-secret, key: latest }
            - name: CORTEX_PUBLIC_URL
              value: ${PUBLIC_URL}
            - name: CORTEX_TRUSTED_PROXIES
              value: 169.254.0.0/16
            - name: CORTEX_LOG_FORMAT
              value: json
          startupProbe:
            httpGet: { path: /api/health }
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 48
          livenessProbe:
            httpGet: { path: /api/health/live }
            periodSeconds: 30
            timeoutSeconds: 10
