repo:
  namespace: corescope
  api: v2.0
