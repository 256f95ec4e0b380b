// Makes a test of web-platform-tests print its outcome: PASS or FAIL.

// A file may take any time to arrive, so no time limit can be fair.
setup({ output: false, explicit_timeout: true });

add_completion_callback((tests, harness) => {
  const failed = tests.find((test) => test.status !== test.PASS);
  const isOk = harness.status === harness.OK && !failed;
  console.log(isOk ? "PASS" : "FAIL");
  if (isOk) return;
  // No log that is given beforehand could hold these words. But `check` lists uncaught errors.
  const error = new Error((failed ?? harness).message ?? "");
  error.name = "Assertion";
  queueMicrotask(() => {
    throw error;
  });
});
