import os

# Before surefoot is imported, and for the processes that tests start: `Direct` checks the arguments of every call.
os.environ["SUREFOOT_CHECK_KERNELS"] = "1"
