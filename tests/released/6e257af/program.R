# Uses every public name and argument of release 0.1.0. Run it in an empty folder.

library(tutor)
library(tensorflow)
load_tensorflow()

rubric <- commandArgs(trailingOnly = TRUE)

result <- train_mnist(
  max_steps = 11, learning_rate = 0.01, dropout = 0.8, seed = 1, batch_size = 2, hidden_units = 2,
  fake_data = TRUE, checkpoint_every = 0, summaries_dir = "logs/9.1", strategy = "default",
  profile = FALSE
)
folder <- result$summaries_dir
stopifnot(
  identical(names(result), c("summaries_dir", "step", "accuracy")),
  train_mnist(log_dir = "longer", resume_from = folder, max_steps = 12)$step == 12,
  train_mnist(log_dir = "longer", resume = TRUE, max_steps = 13)$step == 13
)

mnist <- load_mnist(data_dir = NULL)
layer <- nn_layer(input_dim = 784, output_dim = 3, layer_name = "own", act = tf$tanh, seed = 2)
stopifnot(length(layer$trainable_variables) == 2, length(mnist) == 4)
writer <- tf$summary$create_file_writer("logs/9.2")
with(writer$as_default(step = 1L), {
  stopifnot(dim(layer(mnist$test_images[1:4, ], logits = TRUE)) == c(4, 3))
  variable_summaries(var = layer$weights)
  fast_histogram(name = "biases", data = layer$biases, step = 2, buckets = 5, description = "text")
  tf$summary$scalar("result", 40)
})
writer$close()

frame <- read_log(log = "logs/9.2", kind = "scalar")
stopifnot(identical(names(frame), c("run", "tag", "step", "wall_time", "value")))
pdf(NULL)
plot(frame, tags = "own/weights/*")

same <- validate_logs(
  a = folder, b = "longer", level = "values", rtol = 0, atol = 0, exclude = "graph",
  runs = c(test = "test")
)
inspection <- inspect_log(log = "logs/9.2")
stopifnot(
  !same$ok, !same$identical, same$differences$run[1] == "train", is.data.frame(same$causes),
  validate_logs(folder, "longer", tags = "layer?/*")$ok,
  inspection$healthy, is.data.frame(inspection$findings), "result" %in% inspection$tags$tag,
  file.exists(write_report(logs = folder, output = "report.html"))
)

board <- launch_board(
  log_dir = folder, port = 0, timeout = 200, all_points = TRUE
)
stopifnot(startsWith(board$url, paste0("http://127.0.0.1:", board$port, "/")))
board$stop()

checkup <- doctor()
lessons <- copy_lessons(dir = "course", language = "r", solutions = TRUE, format = "qmd")
handed <- hand_in(lesson = 9, name = "student_01", log_dir = "logs", rubric = rubric)
stopifnot(
  checkup$healthy, "TensorFlow" %in% checkup$checks$name,
  basename(lessons[1]) == "01-graphs.qmd",
  check_exercise(exercise = "9.2", log_dir = "logs/9.2", rubric = rubric)$passed,
  identical(handed$passed, c("9.1" = TRUE, "9.2" = TRUE))
)

dir.create("class")
stopifnot(file.rename(handed$path, "class/student_01-lesson-9.zip"))
writeLines(c("name", "student_01", "student_02"), "roster.csv")
grades <- grade_submissions(
  submissions = "class", lesson = NULL, rubric = rubric, roster = "roster.csv",
  output = "grades.csv"
)
stopifnot(grades$score == c(3, 0))

tryCatch(read_log("nowhere"), tutor_error = function(error) cat("The program ran to its end.\n"))
