forward: "all"
