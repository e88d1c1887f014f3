title: KH2 Co-op
originalAuthor: kh2coop
description: >-
  Online co-op for up to three players. Needs Panacea, and Steam Global 1.0.0.10. In the game, press both sticks or F8.
  It has not yet run in the retail game.
game: kh2
assets:
- name: dll/kh2coop.dll
  platform: pc
  method: copy
  source: [{name: kh2coop.dll}]
- name: ard/hb26.ard
  multi:
  - name: ard/jp/hb26.ard
  - name: ard/us/hb26.ard
  - name: ard/fr/hb26.ard
  - name: ard/gr/hb26.ard
  - name: ard/it/hb26.ard
  - name: ard/sp/hb26.ard
  method: binarc
  source:
  - {name: b_c0, type: areadataspawn, method: spawnpoint, source: [{name: hb26/shadows.yml}]}
  - {name: b_c1, type: areadataspawn, method: spawnpoint, source: [{name: hb26/knights.yml}]}
  - {name: b_c2, type: areadataspawn, method: spawnpoint, source: [{name: hb26/neoshadows.yml}]}
  - {name: btl, type: areadatascript, method: areadatascript, source: [{name: hb26/btl.script}]}
- name: ard/hb38.ard
  multi:
  - name: ard/jp/hb38.ard
  - name: ard/us/hb38.ard
  - name: ard/fr/hb38.ard
  - name: ard/gr/hb38.ard
  - name: ard/it/hb38.ard
  - name: ard/sp/hb38.ard
  method: binarc
  source:
  - {name: b_c3, type: areadataspawn, method: spawnpoint, source: [{name: hb38/last-stand.yml}]}
  - {name: btl, type: areadatascript, method: areadatascript, source: [{name: hb38/btl.script}]}
