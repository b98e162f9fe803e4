"""Runs a manage.py command in a fork of a process that has already imported Knockdown, which saves over a second."""

import multiprocessing
import os
import subprocess

_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload(["tests.preloaded"])


def _run(arguments, environment, stdout, stderr, cwd, listener):
    from tests import preloaded

    for descriptor, path in ((1, stdout), (2, stderr)):
        with open(path, "a") as file:
            os.dup2(file.fileno(), descriptor)
    os.chdir(cwd)
    preloaded.run(arguments, environment, listener)


class ForkedCommand:
    """Has as much of `subprocess.Popen` as the tests use. Its output is added to the files `stdout` and `stderr`.

    `serve` accepts connections on `listener`, if one is given.
    """

    def __init__(self, arguments, environment, stdout, stderr, cwd, listener=None):
        self.args = arguments
        self._process = _context.Process(target=_run, args=(arguments, environment, stdout, stderr, cwd, listener))
        self._process.start()
        self.pid = self._process.pid

    @property
    def returncode(self):
        return self._process.exitcode

    def poll(self):
        return self.returncode

    def wait(self, timeout):
        self._process.join(timeout)
        if self.returncode is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.returncode

    def send_signal(self, number):
        os.kill(self.pid, number)

    def kill(self):
        self._process.kill()
