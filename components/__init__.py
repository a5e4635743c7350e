"""TFX components: thin executors over the plain functions of the other packages."""
