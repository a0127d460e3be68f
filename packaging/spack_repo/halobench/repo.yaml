repo:
  namespace: halobench
  api: v2.0
