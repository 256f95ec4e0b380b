# Copy into .gitlab-ci.yml, and set the two variables.
variables:
  LOOPSPEC_REPOSITORY: https://git.example.com/OWNER/loopspec.git
  LOOPSPEC_TARGET: simulator.py:Loop

.loopspec:
  image: python:3.13
  before_script:
    - pip install --quiet "git+$LOOPSPEC_REPOSITORY"

event-loop:
  extends: .loopspec
  stage: test
  parallel: 2
  script:
    - loopspec test "$LOOPSPEC_TARGET" --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --out "shards/$CI_NODE_INDEX"
  artifacts:
    when: always
    paths:
      - shards/

event-loop-report:
  extends: .loopspec
  stage: test
  needs: [event-loop]
  when: always
  script:
    - loopspec report shards/* --out loopspec-out
  artifacts:
    expose_as: Event loop conformance
    paths:
      - loopspec-out/report.html
    reports:
      junit: loopspec-out/junit.xml
