# Two Armored Knights and six Neoshadows.
- Type: 2
  Id: 920
  Teleport: {Place: 0, Door: 0, World: 0, Unknown: 0}
  Entities:
  - {ObjectId: 305, PositionX: -160, PositionY: 460, PositionZ: 360, SpawnType: 2, SpawnDelay: 15, Serial: 920}
  - {ObjectId: 305, PositionX: -160, PositionY: 460, PositionZ: -360, SpawnType: 2, SpawnDelay: 15, Serial: 921}
  - {ObjectId: 120, PositionX: -110, PositionY: 460, PositionZ: 540, SpawnType: 2, SpawnDelay: 15, Serial: 922}
  - {ObjectId: 120, PositionX: -110, PositionY: 460, PositionZ: -540, SpawnType: 2, SpawnDelay: 15, Serial: 923}
  - {ObjectId: 120, PositionX: -55, PositionY: 460, PositionZ: 720, SpawnType: 2, SpawnDelay: 15, Serial: 924}
  - {ObjectId: 120, PositionX: -55, PositionY: 460, PositionZ: -720, SpawnType: 2, SpawnDelay: 15, Serial: 925}
  - {ObjectId: 120, PositionX: 0, PositionY: 460, PositionZ: 900, SpawnType: 2, SpawnDelay: 15, Serial: 926}
  - {ObjectId: 120, PositionX: 0, PositionY: 460, PositionZ: -900, SpawnType: 2, SpawnDelay: 15, Serial: 927}
  EventActivators: [{Shape: 1, PositionY: 460, ScaleX: 2000, ScaleY: 500, ScaleZ: 2000}]
  WalkPath: []
  ReturnParameters: [{Id: 0}, {Id: 0}, {Id: 0}]
  Signals: []
