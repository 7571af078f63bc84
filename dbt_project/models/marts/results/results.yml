models:
  - name: results
    description: >
      One row for each metric of each model tested, in every run. It shows a score as soon as it is
      logged.
    columns:
      - name: run_id
        description: The run, in ml.runs.
      - name: song_count
        description: Songs of the target, which is a class, a playlist or all.
      - name: is_shuffled
        description: The run is a control with shuffled labels, which should score at chance.

  - name: leaderboard
    description: >
      One row for each score of the latest finished run of each task and preset, ranked. Controls
      with shuffled labels are left out.
    columns:
      - name: run_id
        description: The run, in ml.runs.
      - name: place
        description: >
          Rank among the run's models for the same target, variant, protocol and metric, where 1 is
          the best.
