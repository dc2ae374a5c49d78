from matplotlib import rc_context

from seq2rnn.runs.report.charts import bars


def test_the_users_own_settings_of_matplotlib_change_nothing():
    usual = bars("x", "y", {"a": 1})
    with rc_context({"text.usetex": True, "axes.facecolor": "black"}):
        assert bars("x", "y", {"a": 1}) == usual
