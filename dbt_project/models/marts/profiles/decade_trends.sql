{{ trends(period='decade', years=10) }}
