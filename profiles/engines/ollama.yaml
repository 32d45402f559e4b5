version: 1
name: Ollama
tested-on: captured answers of 0.24
greeting: {path: /, text: Ollama is running}
version-page: {path: /api/version, field: version}
enable: A probe measures its TTFT and ITL. It makes Ollama load the model, and keep it for five minutes.
