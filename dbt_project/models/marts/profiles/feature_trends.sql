{{ trends(period='year', years=1) }}
