# Four Shadows and two Soldiers.
# Each stands on a line between two places where the lower floor is known to be.
- Type: 2
  Id: 900
  Teleport: {Place: 0, Door: 0, World: 0, Unknown: 0}
  Entities:
  - {ObjectId: 302, PositionX: -160, PositionY: 460, PositionZ: 360, SpawnType: 2, SpawnDelay: 15, Serial: 900}
  - {ObjectId: 302, PositionX: -160, PositionY: 460, PositionZ: -360, SpawnType: 2, SpawnDelay: 15, Serial: 901}
  - {ObjectId: 302, PositionX: -110, PositionY: 460, PositionZ: 540, SpawnType: 2, SpawnDelay: 15, Serial: 902}
  - {ObjectId: 302, PositionX: -110, PositionY: 460, PositionZ: -540, SpawnType: 2, SpawnDelay: 15, Serial: 903}
  - {ObjectId: 301, PositionX: -55, PositionY: 460, PositionZ: 720, SpawnType: 2, SpawnDelay: 15, Serial: 904}
  - {ObjectId: 301, PositionX: -55, PositionY: 460, PositionZ: -720, SpawnType: 2, SpawnDelay: 15, Serial: 905}
  EventActivators: [{Shape: 1, PositionY: 460, ScaleX: 2000, ScaleY: 500, ScaleZ: 2000}]
  WalkPath: []
  ReturnParameters: [{Id: 0}, {Id: 0}, {Id: 0}]
  Signals: []
