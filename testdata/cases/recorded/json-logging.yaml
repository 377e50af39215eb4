requests: {"spans": "all"}
