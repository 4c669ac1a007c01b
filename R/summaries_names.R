# R's handles on python/tutor/training/names.py.

named_tensors <- function(var, name) {
  with_tutor_errors(training("names")$named_tensors(var, name))
}

name_scope <- function(name) training("names")$name_scope(name)
