name: I tried it in Kingdom Hearts II
description: The mod has not yet run in the retail game, so what worked is as useful as what did not
labels: [kh2]
body:
  - type: textarea
    id: what
    attributes:
      label: What did you try, and what worked?
    validations:
      required: true
  - type: textarea
    id: report
    attributes:
      label: The report
      description: >-
        Choose **Make a report**, in the game's co-op menu or on the launcher's Kingdom Hearts II page, and drag the
        `problem-….zip` here. It has versions and logs, with no key, invite code, chat or account id. The logs can have
        players' names and network addresses.
    validations:
      required: true
  - type: textarea
    id: survey
    attributes:
      label: For an Epic or Japanese game, the survey
      description: Run `kh2coop doctor --survey survey.txt`, and drag that file here. It has addresses, and none of the game's code.
