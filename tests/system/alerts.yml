# For `promtool test rules`. Table a is well, and each other one has one fault.
rule_files: [../../config/alerts.yml]
tests:
  - interval: 1m
    input_series:
      - { series: 'up{job="twintouch", instance="a"}', values: "1x60" }
      - { series: 'up{job="twintouch", instance="b"}', values: "0x60" }
      - { series: 'twintouch_healthy{job="twintouch", instance="a"}', values: "1x3000" }
      - { series: 'twintouch_healthy{job="twintouch", instance="c"}', values: "0x60" }
      - { series: 'twintouch_healthy{job="twintouch", instance="d"}', values: "1x3000" }
      - { series: 'twintouch_info{job="twintouch", instance="a", name="Hall"}', values: "1x60" }
      - { series: 'twintouch_info{job="twintouch", instance="c", name="Lobby"}', values: "1x60" }
      - { series: 'twintouch_strokes_total{job="twintouch", instance="a", end="lift"}', values: "0+20x3000" }
      - { series: 'twintouch_strokes_total{job="twintouch", instance="a", end="cancel"}', values: "0+1x3000" }
      - { series: 'twintouch_strokes_total{job="twintouch", instance="d", end="lift"}', values: "7x3000" }
      - { series: 'twintouch_strokes_total{job="twintouch", instance="e", end="lift"}', values: "0+2x60" }
      - { series: 'twintouch_strokes_total{job="twintouch", instance="e", end="cancel"}', values: "0+1x60" }
      - { series: 'twintouch_uptime_seconds{job="twintouch", instance="a"}', values: "0+60x60" }
      - { series: 'twintouch_uptime_seconds{job="twintouch", instance="f"}', values: "9 1 9 1 9 1 9 1 9x52" }
      - { series: 'twintouch_camera_finger_contrast_ratio{job="twintouch", instance="a", camera="1"}', values: "0.9x3000" }
      - { series: 'twintouch_camera_finger_contrast_ratio{job="twintouch", instance="g", camera="1"}', values: "0.5x3000" }
      - { series: 'twintouch_camera_added_blur_millimetres{job="twintouch", instance="h", camera="1"}', values: "3x3000" }
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 59m
        exp_samples:
          - { labels: '{alertname="TableUnreachable", instance="b"}', value: 1 }
          - { labels: '{alertname="TableDegraded", instance="c"}', value: 1 }
          - { labels: '{alertname="TableCancelsStrokes", instance="e"}', value: 1 }
          - { labels: '{alertname="TableRestarts", instance="f"}', value: 1 }
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 49h
        exp_samples:
          - { labels: '{alertname="TableUntouched", instance="d"}', value: 1 }
          - { labels: '{alertname="CameraDeclines", instance="g"}', value: 1 }
          - { labels: '{alertname="CameraDeclines", instance="h"}', value: 1 }
