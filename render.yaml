# See docs/server.md.
services:
  - type: web
    name: ai-employee
    runtime: docker
    # A free service has no disk, and sleeps.
    plan: starter
    # With no healthCheckPath, Render probes the port. /health would fail it under a custom domain
    # that the console has not been told of, and whenever strangers use up their requests.
    disk:
      name: data
      mountPath: /data
      sizeGB: 1
    envVars:
      - key: EMPLOYEE_WEB_TOKEN
        generateValue: true
