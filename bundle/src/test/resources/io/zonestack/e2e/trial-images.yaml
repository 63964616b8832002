# The trial with other images, and no other change.
resources: ["%1$s"]
images: [{name: rclone/rclone, newName: "%2$s", newTag: "%3$s"}]
patches:
  - target: {kind: ZoneStack}
    patch: '[{"op": "add", "path": "/spec/image", "value": "%4$s"}]'
