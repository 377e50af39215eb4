include: ["containers/*/*-json.log*"]
