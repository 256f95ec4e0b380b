// Makes a test of web-platform-tests print its outcome: PASS, or FAIL and then what went wrong.

// A file may take any time to arrive, so no time limit can be fair.
setup({ output: false, explicit_timeout: true });

add_completion_callback((tests, harness) => {
  const failed = tests.filter((test) => test.status !== test.PASS);
  const isOk = harness.status === harness.OK;
  console.log(isOk && !failed.length ? "PASS" : "FAIL");
  if (!isOk) console.log(`the harness: ${harness.message}`);
  for (const test of failed) console.log(`${test.name}: ${test.message}`);
});
