import pytest

from splitface_gui.training.progress import CHECKPOINT_FILE, read_progress


@pytest.fixture
def tab(user):
    user.window.turn_to(user.window.train)
    return user.window.train.content()


def test_training_stopping_resuming_and_exploring_with_the_new_model(user, tab, own_photos, tiny_preset):
    options = tab.form.options
    tab.form.options = lambda: [*options(), f"--preset={tiny_preset}", "--epochs=1000"]  # small steps, until stopped
    tab.form.data.setText(f'"{own_photos}"')
    tab.form.start_from.setCurrentText("live")
    tab.form.name.setText("mine")
    user.click(tab.start)
    user.wait(lambda: any("loss" in line for line in read_progress(tab.form.output())), 300)
    user.click(tab.stop)
    user.wait(lambda: tab.start.isEnabled() or tab.use.isEnabled(), 300)
    assert (
        tab.start.text() == "Resume"
        and (tab.form.output() / CHECKPOINT_FILE).exists()
        and len(tab.curves.loss.getData()[0])
    )
    tab.form.minutes.setValue(0.1)
    user.click(tab.start)
    user.wait(lambda: "evaluation of mine" in tab.report.toPlainText() or tab.error.text(), 300)
    assert "<b>Cap</b>" in tab.report.toPlainText(), tab.error.text()
    assert tab.notes.text().count("will lose 45") == 1 and tab.form.start_from.findText("mine") > 0
    user.click(tab.use)
    user.wait(lambda: user.session.response)
    assert user.tab.isVisible() and {*user.listed} == {"Smiling", "<b>Cap</b>"}


def test_keeping_attributes_needs_a_model_and_no_preset(tab):
    form = tab.form
    form.keep.click()
    assert form.options() == ["--start-from=live", "--keep-attributes"] and not form.preset.isVisibleTo(form)
    form.keep.click()
    assert form.options() == ["--start-from=live", "--preset", "trial"] and "loses" in form.outcome.text()
    form.keep.click()
    form.start_from.setCurrentIndex(0)
    assert form.options() == ["--preset", "trial"]
    assert tab.minimumSizeHint().width() <= 800 and tab.minimumSizeHint().height() <= 440


def test_training_on_an_empty_folder_shows_the_cause(user, tab, tmp_path):
    tab.form.data.setText(str(tmp_path))
    user.click(tab.start)
    user.wait(tab.error.text, 300)
    assert "found no list_attr_celeba.txt" in tab.error.text() and tab.start.isEnabled()
