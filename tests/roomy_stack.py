"""CPython keeps frames in blocks of 16 KB, and frees a block the moment that it is empty.

Django's calls run deep and cross those edges all the time, which costs the tests a tenth of their time in the kernel.
"""


def with_roomy_stack(function, *arguments):
    return function(*arguments)


# A frame of just over 1 MB gets a block of 2 MB, and the calls under it share the rest.
with_roomy_stack.__code__ = with_roomy_stack.__code__.replace(co_stacksize=2**17)
