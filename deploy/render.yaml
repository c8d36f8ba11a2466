# A Render Blueprint. Give this file's path when you create it. See docs/deployment.md.
services:
  - type: web
    name: cortex
    runtime: docker
    plan: standard # A free service sleeps, and the smaller plans have too little memory.
    dockerfilePath: ./Dockerfile
    dockerContext: .
    dockerCommand: cortex serve --host 0.0.0.0 --port 10000
    healthCheckPath: /api/health
    envVars:
      - key: DATABASE_URL
        fromDatabase: { name: cortex-database, property: connectionString }
      - key: CORTEX_SECRET
        generateValue: true
      - key: CORTEX_PUBLIC_URL
        fromService: { type: web, name: cortex, envVarKey: RENDER_EXTERNAL_URL }
      - key: CORTEX_TRUSTED_PROXIES
        value: 10.0.0.0/8
      - key: CORTEX_LOG_FORMAT
        value: json

databases:
  - name: cortex-database
    plan: basic-1gb
    postgresMajorVersion: "18"
    ipAllowList: [] # Reachable only from your services.
