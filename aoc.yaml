version: 1
timeout: 60s # for each part in verify

days:
  2022/14:
    cases:
      example: {part1: 24, part2: 93}
      sample: {part1: 949, part2: 30601}
  2022/22:
    cases:
      example: {part1: 6032, part2: 5031}
      sample: {part1: 25446, part2: 125365}
