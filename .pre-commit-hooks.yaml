- id: withcolumns
  name: withcolumns
  description: Finds slow PySpark withColumn loops in scripts and notebooks.
  entry: withcolumns check --force-exclude
  language: node
  files: \.(py|ipynb)$|(^|/)notebook/.*\.json$
  require_serial: true

- id: withcolumns-fix
  name: withcolumns fix
  description: Rewrites slow PySpark withColumn loops without changing their result.
  entry: withcolumns fix --force-exclude
  language: node
  files: \.(py|ipynb)$|(^|/)notebook/.*\.json$
  require_serial: true
