name: Something went wrong in Kingdom Hearts II
description: A crash, a failed install, or co-op that does not behave as it should
labels: [kh2]
body:
  - type: textarea
    id: what
    attributes:
      label: What happened?
      description: What were you doing, where in the game, and what did you expect? Please do not paste an invite code.
    validations:
      required: true
  - type: textarea
    id: report
    attributes:
      label: The report
      description: >-
        Choose **Write a report of a problem** in the game's co-op menu, or **Make a report** in the launcher, and drag the
        `problem-….zip` here. After a crash, start the game only once more before you make it. It has versions and logs,
        with no key, invite code, chat or account id. The logs can have players' names and network addresses. If you
        could not make one, say so.
    validations:
      required: true
  - type: dropdown
    id: role
    attributes:
      label: Were you in a party?
      options: ["No", "Yes, as the host", "Yes, as a guest"]
  - type: input
    id: mods
    attributes:
      label: Which other mods are enabled?
