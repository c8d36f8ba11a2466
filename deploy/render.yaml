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
      # Render's own proxies, and Cloudflare, which is always before them: cloudflare.com/ips
      - key: CORTEX_TRUSTED_PROXIES
        value: >-
          10.0.0.0/8
          103.21.244.0/22 103.22.200.0/22 103.31.4.0/22 104.16.0.0/13 104.24.0.0/14
          108.162.192.0/18 131.0.72.0/22 141.101.64.0/18 162.158.0.0/15 172.64.0.0/13
          173.245.48.0/20 188.114.96.0/20 190.93.240.0/20 197.234.240.0/22 198.41.128.0/17
          2400:cb00::/32 2405:8100::/32 2405:b500::/32 2606:4700::/32 2803:f800::/32
          2a06:98c0::/29 2c0f:f248::/32
      - key: CORTEX_LOG_FORMAT
        value: json

databases:
  - name: cortex-database
    plan: basic-1gb
    postgresMajorVersion: "18"
    ipAllowList: [] # Reachable only from your services.
