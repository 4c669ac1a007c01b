"""Uses every public name and argument of release 0.1.0. Run it in an empty folder."""

from pathlib import Path

import tutor

tutor.load_tensorflow()

import tensorflow as tf  # noqa: E402

RUBRIC = Path(__file__).with_name("rubric.yml")

result = tutor.train_mnist(
    max_steps=11,
    learning_rate=0.01,
    dropout=0.8,
    seed=1,
    batch_size=2,
    hidden_units=2,
    fake_data=True,
    checkpoint_every=0,
    summaries_dir="logs/9.1",
    strategy="default",
    profile=False,
)
folder, step, accuracy = result
assert (result.summaries_dir, result.step, result.accuracy) == ("logs/9.1", 11, accuracy)
assert tutor.train_mnist(log_dir="longer", resume_from=folder, max_steps=12).step == 12
assert tutor.train_mnist(log_dir="longer", resume=True, max_steps=13).step == 13

mnist = tutor.load_mnist(data_dir=None)
assert [len(part) for part in mnist] == [60000, 60000, 10000, 10000]
layer = tutor.nn_layer(input_dim=784, output_dim=3, layer_name="own", act=tf.tanh, seed=2)
assert len(layer.trainable_variables) == 2
writer = tf.summary.create_file_writer("logs/9.2")
with writer.as_default(step=1):
    assert layer(mnist.test_images[:4], logits=True).shape == (4, 3)
    tutor.variable_summaries(var=layer.weights)
    tutor.fast_histogram(name="biases", data=layer.biases, step=2, buckets=5, description="text")
    tf.summary.scalar("result", 40)
writer.close()

frame = tutor.read_log(log="logs/9.2", kind="scalar")
assert list(frame.columns) == ["run", "tag", "step", "wall_time", "value"]
assert "summaries/stddev" in set(frame.tag)
assert len(frame.plot(tags="own/weights/*").axes) == 4

same = tutor.validate_logs(
    a=folder, b="longer", level="values", rtol=0, atol=0, exclude=["graph"], runs={"test": "test"}
)
assert not same.ok
assert not same.identical
assert same.differences[0].run == "train"
assert tutor.validate_logs(folder, "longer", tags=["layer?/*"]).ok

inspection = tutor.inspect_log(log="logs/9.2")
assert inspection.healthy
assert all(finding.severity == "note" for finding in inspection.findings)
assert tutor.write_report(logs=[folder], output="report.html").is_file()

board = tutor.launch_board(log_dir=folder, port=0, timeout=200, all_points=True)
assert board.url.startswith(f"http://127.0.0.1:{board.port}/")
assert board.log_dir.name == "9.1"
board.stop()

checkup = tutor.doctor()
assert checkup.healthy
assert "TensorFlow" in [check.name for check in checkup.checks]

lessons = tutor.copy_lessons(dir="course", language="r", solutions=True, format="qmd")
assert lessons[0] == Path("course", "r-solutions", "01-graphs.qmd")
assert tutor.check_exercise(exercise="9.2", log_dir="logs/9.2", rubric=RUBRIC).passed
handed = tutor.hand_in(lesson=9, name="student_01", log_dir="logs", rubric=RUBRIC)
assert handed.passed == {"9.1": True, "9.2": True}

Path("class").mkdir()
handed.path.rename(Path("class", "student_01-lesson-9.zip"))
Path("roster.csv").write_text("name\nstudent_01\nstudent_02\n")
grades = tutor.grade_submissions(
    submissions="class", lesson=None, rubric=RUBRIC, roster="roster.csv", output="grades.csv"
)
assert list(grades.score) == [3, 0]

try:
    tutor.read_log("nowhere")
except tutor.TutorError:
    print("The program ran to its end.")
