# The site that kvetch.service watches. It is read again whenever it changes.
# /opt/kvetch/docs/sites.md lists the keys, and service.md those for paging.
version: 1
name: production
slo: chat

targets:
  - 127.0.0.1:8000

# Keep secrets in /etc/kvetch/environment, and name them here.
notify:
#  - alertmanager: http://127.0.0.1:9093
#  - slack: {env: SLACK_URL}
#  - teams: {env: TEAMS_URL}
#  - pagerduty: https://events.pagerduty.com/v2/enqueue
#    routing-key: {env: PAGERDUTY_ROUTING_KEY}
#    severity: critical

#heartbeat: {env: HEARTBEAT_URL}
