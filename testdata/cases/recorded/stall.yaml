conditions: {"stalled": {"for": "60s"}}
