# Example alert rules for Prometheus. docs/upkeep.md says how to scrape a table, in a job named twintouch.
groups:
  - name: twintouch
    rules:
      - alert: TableUnreachable
        expr: up{job="twintouch"} == 0
        for: 5m
        annotations:
          summary: "{{ $labels.instance }} does not answer. Check its power, its network and its service."

      - alert: TableDegraded
        expr: (twintouch_healthy == 0) * on (job, instance) group_left (name) twintouch_info
        for: 5m
        annotations:
          summary: "Touches on {{ $labels.name }} may not arrive. Its page says why."

      # Healthy but unused: the lamps may have failed, or the exhibit. Lengthen this to cover closed days.
      - alert: TableUntouched
        expr: |
          (sum by (job, instance) (increase(twintouch_strokes_total[2d])) == 0)
          and on (job, instance) (twintouch_healthy offset 2d)
        annotations:
          summary: "Nobody has touched {{ $labels.instance }} for two days."

      - alert: TableCancelsStrokes
        expr: |
          increase(twintouch_strokes_total{end="cancel"}[1h]) > 20
          and ignoring (end)
          increase(twintouch_strokes_total{end="cancel"}[1h])
            > ignoring (end) increase(twintouch_strokes_total{end="lift"}[1h]) / 4
        annotations:
          summary: "{{ $labels.instance }} cancels over a fifth of its strokes. Look for dirt, sun or a failing camera."

      - alert: TableRestarts
        expr: resets(twintouch_uptime_seconds[1h]) > 3
        annotations:
          summary: "{{ $labels.instance }} keeps restarting. Read its log."

      # Over a day, since the sun comes and goes. The set-up page has the same limits.
      - alert: CameraDeclines
        expr: |
          avg_over_time(twintouch_camera_finger_contrast_ratio[1d]) < 0.6
          or avg_over_time(twintouch_camera_brightness_ratio[1d]) < 0.6
          or avg_over_time(twintouch_camera_brightness_ratio[1d]) > 1.7
          or avg_over_time(twintouch_camera_added_blur_millimetres[1d]) > 2.5
        for: 1d
        annotations:
          summary: "Camera {{ $labels.camera }} of {{ $labels.instance }} sees worse than it did. Clean the glass, and check the lamps and the focus."
