# The plumbing of variable_summaries(). The work is in python/tutor/training/names.py.

named_tensors <- function(var, name) {
  name <- optional(name, one_text)
  if (is.factor(var) || is.character(var)) refuse("var", "numbers, a layer or a model", var)
  with_tutor_errors(names_module()$named_tensors(var, name))
}

name_scope <- function(name) names_module()$name_scope(as_utf8(name))

names_module <- function(convert = TRUE) {
  load_tensorflow()
  python_module("tutor.training.names", convert = convert)
}

as_step <- function(step) {
  if (is.null(step)) return(NULL)
  if (!reticulate::is_py_object(step)) step <- one_whole(step)
  names_module(convert = FALSE)$as_step(step)
}
