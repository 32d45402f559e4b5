version: 1
theme: light
last-site: /srv/sites/east.yaml
