# Six Neoshadows and two Large Bodies, around the middle of the level floor.
- Type: 2
  Id: 930
  Teleport: {Place: 0, Door: 0, World: 0, Unknown: 0}
  Entities:
  - {ObjectId: 120, PositionX: 400, PositionY: 0, PositionZ: 250, SpawnType: 2, SpawnDelay: 15, Serial: 930}
  - {ObjectId: 120, PositionX: -400, PositionY: 0, PositionZ: 250, SpawnType: 2, SpawnDelay: 15, Serial: 931}
  - {ObjectId: 120, PositionX: 450, PositionY: 0, PositionZ: -200, SpawnType: 2, SpawnDelay: 15, Serial: 932}
  - {ObjectId: 120, PositionX: -450, PositionY: 0, PositionZ: -200, SpawnType: 2, SpawnDelay: 15, Serial: 933}
  - {ObjectId: 120, PositionX: 150, PositionY: 0, PositionZ: 500, SpawnType: 2, SpawnDelay: 15, Serial: 934}
  - {ObjectId: 120, PositionX: -150, PositionY: 0, PositionZ: 500, SpawnType: 2, SpawnDelay: 15, Serial: 935}
  - {ObjectId: 303, PositionX: 200, PositionY: 0, PositionZ: -500, SpawnType: 2, SpawnDelay: 15, Serial: 936}
  - {ObjectId: 303, PositionX: -200, PositionY: 0, PositionZ: -500, SpawnType: 2, SpawnDelay: 15, Serial: 937}
  EventActivators: [{Shape: 1, PositionY: 0, ScaleX: 1000, ScaleY: 500, ScaleZ: 1000}]
  WalkPath: []
  ReturnParameters: [{Id: 0}, {Id: 0}, {Id: 0}]
  Signals: []
