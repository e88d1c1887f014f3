# Four Armored Knights and three Soldiers.
- Type: 2
  Id: 910
  Teleport: {Place: 0, Door: 0, World: 0, Unknown: 0}
  Entities:
  - {ObjectId: 305, PositionX: -160, PositionY: 460, PositionZ: 360, SpawnType: 2, SpawnDelay: 15, Serial: 910}
  - {ObjectId: 305, PositionX: -160, PositionY: 460, PositionZ: -360, SpawnType: 2, SpawnDelay: 15, Serial: 911}
  - {ObjectId: 305, PositionX: -110, PositionY: 460, PositionZ: 540, SpawnType: 2, SpawnDelay: 15, Serial: 912}
  - {ObjectId: 305, PositionX: -110, PositionY: 460, PositionZ: -540, SpawnType: 2, SpawnDelay: 15, Serial: 913}
  - {ObjectId: 301, PositionX: -55, PositionY: 460, PositionZ: 720, SpawnType: 2, SpawnDelay: 15, Serial: 914}
  - {ObjectId: 301, PositionX: -55, PositionY: 460, PositionZ: -720, SpawnType: 2, SpawnDelay: 15, Serial: 915}
  - {ObjectId: 301, PositionX: 0, PositionY: 460, PositionZ: 900, SpawnType: 2, SpawnDelay: 15, Serial: 916}
  EventActivators: [{Shape: 1, PositionY: 460, ScaleX: 2000, ScaleY: 500, ScaleZ: 2000}]
  WalkPath: []
  ReturnParameters: [{Id: 0}, {Id: 0}, {Id: 0}]
  Signals: []
